"""How far assessors agree with each other, and a judge with them."""
