-- What can become of an entry of `inventory/write`, besides ASK_AGAIN.
local APPLIED = 0
local DUPLICATE = 1
local CONFLICT = 2
local TOO_FEW = 3
local OVER_CAP = 4
local UNKNOWN_ITEM = 5
local UNKNOWN_ORDER = 6
local STILL_RESERVED = 7
local OVERFLOW = 8
