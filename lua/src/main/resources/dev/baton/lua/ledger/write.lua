-- Opens accounts and moves amounts.
--
-- KEYS   the accounts, a record for each 'move', the receipt
-- ARGV   how long records are kept, in milliseconds; then entries:
--          'open', account, floor
--          'move', payer or '', receiver or '', amount
-- Reply  for each entry: 0 applied, 1 duplicate, 2 conflict, 3 unknown payer, 4 unknown receiver, 5 insufficient funds
--        or 6 overflow
-- @include include/once
-- @include include/entries
-- @include counter/include/records
-- @include ledger/include/accounts
local retention, keys_taken = take(), 1

local function open(row, floor)
  if row.balance then
    return 1
  end
  row.balance, row.floor = ZERO, floor
  return 0
end

local function move(key, from, to, amount)
  local movement, earlier = amount .. ' ' .. #from .. ' ' .. from .. to, read_record(key)
  if earlier then
    return earlier == movement and 1 or 2
  end
  local payer, receiver = from ~= '' and account(from), to ~= '' and account(to)
  if payer and not payer.balance then
    return 3
  elseif receiver and not receiver.balance then
    return 4
  end
  local paid = payer and minus(payer.balance, long(amount))
  local received = receiver and plus(receiver.balance, long(amount))
  if payer and less(paid, payer.floor) then
    return 5
  elseif receiver and not is_long(received) then
    return 6
  end
  if payer then
    payer.balance = paid
  end
  if receiver then
    receiver.balance = received
  end
  write_record(key, movement)
  return 0
end

while more() do
  if take() == 'open' then
    answer(open(account(take()), long(take())))
  else
    keys_taken = keys_taken + 1
    answer(move(KEYS[keys_taken], take(), take(), take()))
  end
end

record(reply)
save_records(retention)
save_accounts()
return reply
