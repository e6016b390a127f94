"""Drawing each student's data, with clean answers that no mistake can pass for."""
