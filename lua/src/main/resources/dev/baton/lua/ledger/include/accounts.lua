-- A ledger's hash: "balance floor" by account, and then " held incoming" while a hold names the account.
--
--   held      what open holds may yet take from it. That is a part of the balance which nothing else can spend
--   incoming  what open holds may yet bring it. Room is kept for that, so that no capture overflows
--
-- The row of an account that does not exist has no balance, and one that no hold names has neither of those two.
-- @include include/values
-- @include counter/include/long
-- @include counter/include/pending_hash

-- `floor_text` spares a busy script from formatting what never changes.
local function parse_account(stored)
  if not stored then
    return {}
  end
  local balance, floor = string.match(stored, '^(%S+) (%S+)$')
  local held, incoming
  if not balance then
    balance, floor, held, incoming = string.match(stored, '^(%S+) (%S+) (%d+) (%d+)$')
    if not balance then
      error(FOREIGN_VALUE, 0)
    end
  end
  return {
    balance = parse_long(balance), floor = floor == '0' and ZERO or parse_long(floor), floor_text = floor,
    held = held and parse_long(held), incoming = incoming and parse_long(incoming),
  }
end

local function format_account(account)
  local row = account.balance and format_long(account.balance) .. ' ' .. account.floor_text
  return account.held and row .. ' ' .. format_long(account.held) .. ' ' .. format_long(account.incoming) or row
end

local function account_rows(key)
  return pending_hash(key, parse_account, format_account)
end
