"""Analysis to files: tables, the report and scripts."""
