"""What programs call: `Client` and `Runtime`, the ways to get them, and the verbs."""
