"""From the table as read to the matrix that is decomposed."""
