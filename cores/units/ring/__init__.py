"""Products and coefficient-wise arithmetic on polynomials and matrices."""
