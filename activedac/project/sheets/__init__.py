"""Tables that leave a project and come back: sheets to label, sheets to review, and exports."""
