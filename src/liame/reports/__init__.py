"""Results as people and programs read them: terminal, tables and HTML."""
