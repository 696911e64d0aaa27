"""Values to guesses and questions: layout, roles and orientation."""
