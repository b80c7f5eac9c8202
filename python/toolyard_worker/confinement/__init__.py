"""What a worker does to itself before it touches anything of a tenant's."""
