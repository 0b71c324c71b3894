"""The user's own data, from CSV files and workbooks."""
