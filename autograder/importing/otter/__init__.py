"""Reading an otter master notebook."""
