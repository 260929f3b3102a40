"""The number-theoretic transform, and other arithmetic modulo its prime."""
