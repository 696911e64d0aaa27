"""The parts that pages share, each with its layout and what fills it."""
