"""The training-free measures of Braz Junior and Fileto (2021)."""
