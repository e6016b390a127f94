"""The marking engine. It is given what a student wrote as numbers, and returns findings as data, with no words."""
