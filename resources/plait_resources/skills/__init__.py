"""The library of skills: their files, their versions, and matching requests to them."""
