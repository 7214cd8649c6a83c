/** A kiosk that sells the hats of the flash sale. */
@NullMarked
package com.example.kiosk;

import org.jspecify.annotations.NullMarked;
