-- A ledger as one call sees it. Nothing is written before the call saves it. Its keys are:
--
--   1  the accounts; or a fence, once the ledger has had a hold or a journal
--   2  the accounts behind that fence
--   3  the holds, 4 the open ones by when they lapse, 5 the lapsed ones by when they are forgotten
--   6  the journal
-- @include ledger/include/accounts
local FIRST_KEY = 1
local FENCED_ACCOUNTS_KEY = 2
local HOLDS_KEY = 3
local HELD_KEY = 4
local LAPSED_KEY = 5
local JOURNAL_KEY = 6

-- `records` are the pending strings that remember movements, and `parsed` is for `parse_long_once`.
local function load_ledger(keys, has_fence, now)
  local key = keys[has_fence and FENCED_ACCOUNTS_KEY or FIRST_KEY]
  return {keys = keys, has_fence = has_fence, now = now, accounts = account_rows(key), records = {}, parsed = {}}
end
