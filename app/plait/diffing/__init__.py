"""What differs between two versions of a project, by meaning and not by text. Nothing here runs a workflow."""
