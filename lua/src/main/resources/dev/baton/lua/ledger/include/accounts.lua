-- A ledger's hash: "balance floor" by account, and then " held incoming" while a hold names the account.
--
--   held      what open holds may yet take from it. That is a part of the balance which nothing else can spend
--   incoming  what open holds may yet bring it. Room is kept for that, so that no capture overflows
--
-- The row of an account that does not exist has no balance, and one that no hold names has neither of those two.
-- @include include/values
-- @include counter/include/long
-- @include counter/include/pending_hash

local function parse_account(stored)
  if not stored then
    return {}
  end
  local balance, floor, rest = string.match(stored, '^(%S+) (%S+)()')
  if not balance then
    error(FOREIGN_VALUE, 0)
  end
  local account = {balance = parse_long(balance), floor = floor == '0' and ZERO or parse_long(floor)}
  if rest <= #stored then
    local held, incoming = string.match(stored, '^ (%d+) (%d+)$', rest)
    account.held, account.incoming = parse_long(held or ''), parse_long(incoming)
  end
  return account
end

local function format_account(account)
  return account.balance and format_long(account.balance) .. ' ' .. format_long(account.floor)
    .. (account.held and ' ' .. format_long(account.held) .. ' ' .. format_long(account.incoming) or '')
end

local function account_rows(key)
  return pending_hash(key, parse_account, format_account)
end
