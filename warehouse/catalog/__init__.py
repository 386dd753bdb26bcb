"""The relations of sql/, and the user's own."""
