"""How far to trust a fit: how many components, which rows are odd, and what else is in doubt."""
