"""What the command line and the editor do with a library of skills. Every function here blocks."""
