"""What the figures are drawn with: the theme, points, labels and arrows, and finding what a pointer means."""
