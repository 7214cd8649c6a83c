-- KEYS[1] is a hash of "balance floor" by account.
-- @include counter/include/long
-- @include counter/include/table
local account, save_accounts = table_of(KEYS[1], function(stored)
  if not stored then
    return {}
  end
  local balance, floor = fields(stored, '^(%S+) (%S+)$')
  return {balance = long(balance), floor = long(floor)}
end, function(row)
  return row.balance and decimal(row.balance) .. ' ' .. decimal(row.floor)
end)
