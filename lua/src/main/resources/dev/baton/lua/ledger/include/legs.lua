-- A *leg* takes an amount from a payer to a receiver. Either is '' where money enters or leaves the ledger. Its text is
-- "amount <length of payer> <payer><receiver>".
-- @include include/values
-- @include counter/include/long
-- @include counter/include/pending_hash
-- @include ledger/include/outcomes
local OUTSIDE = ''

local function format_leg(from, to, amount_text)
  return amount_text .. ' ' .. #from .. ' ' .. from .. to
end

-- Returns the payer, the receiver and the amount's text.
local function parse_leg(leg)
  local amount_text, payer_length, first = string.match(leg, '^(%d+) (%d+) ()')
  if not amount_text then
    error(FOREIGN_VALUE, 0)
  end
  return string.sub(leg, first, first + payer_length - 1), string.sub(leg, first + payer_length), amount_text
end

-- Returns the names of a leg's accounts.
local function accounts_of_leg(from, to)
  return from == OUTSIDE and {to} or to == OUTSIDE and {from} or {from, to}
end

-- Returns the outcome, and changes the two balances if that is APPLIED.
local function apply_leg(accounts, from, to, amount)
  local payer, receiver = from ~= OUTSIDE and hash_row(accounts, from), to ~= OUTSIDE and hash_row(accounts, to)
  if payer and not payer.balance then
    return UNKNOWN_PAYER
  elseif receiver and not receiver.balance then
    return UNKNOWN_RECEIVER
  end
  local paid = payer and minus(payer.balance, amount)
  local received = receiver and plus(receiver.balance, amount)
  local available = payer and payer.held and minus(paid, payer.held) or paid
  if payer and less(available, payer.floor) then
    return INSUFFICIENT_FUNDS
  elseif receiver and not is_in_range(receiver.held and plus(received, receiver.incoming) or received) then
    return OVERFLOW
  end
  if payer then
    payer.balance = paid
  end
  if receiver then
    receiver.balance = received
  end
  return APPLIED
end

-- Takes back a leg that was applied.
local function undo_leg(accounts, from, to, amount)
  if from ~= OUTSIDE then
    local payer = hash_row(accounts, from)
    payer.balance = plus(payer.balance, amount)
  end
  if to ~= OUTSIDE then
    local receiver = hash_row(accounts, to)
    receiver.balance = minus(receiver.balance, amount)
  end
end
