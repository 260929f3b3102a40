"""Montgomery products of long numbers, for RSA."""
