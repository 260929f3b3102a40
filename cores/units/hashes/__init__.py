"""Keccak, SHA-1, SHA-2, MGF1 and AES."""
