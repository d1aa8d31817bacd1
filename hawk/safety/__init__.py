"""The rules between an order and the motors. No I/O and no clock."""
