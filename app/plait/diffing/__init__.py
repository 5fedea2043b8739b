"""What differs between two versions of a project, by meaning and not by text."""
