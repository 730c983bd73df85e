//! Draws on the machine's OpenGL driver.
