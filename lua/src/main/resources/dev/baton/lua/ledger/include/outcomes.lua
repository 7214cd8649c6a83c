-- What becomes of an entry of `ledger/write`.
local APPLIED = 0
local DUPLICATE = 1
local CONFLICT = 2
local UNKNOWN_PAYER = 3
local UNKNOWN_RECEIVER = 4
local INSUFFICIENT_FUNDS = 5
local OVERFLOW = 6
-- The payer's holds would add up to more than a long.
local TOO_MUCH_HELD = 7
local UNKNOWN_HOLD = 8
local EXCEEDS_HOLD = 9
local HOLD_HAS_LAPSED = 10
local UNKNOWN_ACCOUNT = 11
local NOT_EMPTY = 12
local HAS_HOLDS = 13

-- The call has reached its bound on letting holds lapse, and those that are left could change its answer.
local ASK_AGAIN = -1

local function may_be_due_to_holds(outcome)
  return outcome == INSUFFICIENT_FUNDS or outcome == OVERFLOW or outcome == TOO_MUCH_HELD or outcome == HAS_HOLDS
end
