"""Nine lessons, each a function from a table and a few controls to two figures and some words."""

from pca_dash.lessons import algebra, geometry, pitfalls

LESSONS = [*geometry.LESSONS, *algebra.LESSONS, *pitfalls.LESSONS]
