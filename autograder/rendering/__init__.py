"""The parts of a result as text and as HTML, for a student's check and for the staff's pages."""
