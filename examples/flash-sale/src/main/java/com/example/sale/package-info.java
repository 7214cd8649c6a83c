/** A flash sale. */
@NullMarked
package com.example.sale;

import org.jspecify.annotations.NullMarked;
