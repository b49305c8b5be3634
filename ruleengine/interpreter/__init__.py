"""The reference back end. It walks the stages, and can say what each one did."""
