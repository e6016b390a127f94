"""Clean data, worksheets, solutions and exports."""
