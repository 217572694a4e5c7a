"""What each command does, as Python functions. A workflow joins several stages, and the long ones resume."""
