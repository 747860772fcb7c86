/* The board's interrupts, of which this firmware names none. A device's crate would provide this file. */
