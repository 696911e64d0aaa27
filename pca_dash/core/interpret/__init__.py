"""What a fit means."""
