-- Opening and closing accounts, and movements that take effect at once. Each function returns an outcome.
--
-- A movement is remembered under a key of its own. The record of one leg is that leg's text. That of several is "m" and
-- then each one's text as "<length>:<text>". `earlier` is what the movement's id stands for already, or false.
-- @include counter/include/long
-- @include counter/include/pending_hash
-- @include counter/include/pending_strings
-- @include ledger/include/legs
-- @include ledger/include/outcomes
local SEVERAL_LEGS = 'm'
local VALUES_PER_LEG = 3

local function open_account(ledger, name, floor_text)
  local account = hash_row(ledger.accounts, name)
  if account.balance then
    return DUPLICATE
  end
  account.balance, account.floor, account.floor_text = ZERO, parse_long_once(ledger.parsed, floor_text), floor_text
  return APPLIED
end

local function close_account(ledger, name)
  local account = hash_row(ledger.accounts, name)
  if not account.balance then
    return UNKNOWN_ACCOUNT
  elseif account.held then
    return HAS_HOLDS
  elseif less(account.balance, ZERO) or less(ZERO, account.balance) then
    return NOT_EMPTY
  end
  account.balance = nil
  return APPLIED
end

local function move_one_leg(ledger, key, earlier, from, to, amount_text)
  local record = format_leg(from, to, amount_text)
  if earlier then
    return earlier == record and DUPLICATE or CONFLICT
  end
  local outcome = apply_leg(ledger.accounts, from, to, parse_long_once(ledger.parsed, amount_text))
  if outcome == APPLIED then
    set_string(ledger.records, key, record)
  end
  return outcome
end

-- `legs` has the payer, the receiver and the amount's text of each in turn.
local function format_movement(legs)
  local texts = {SEVERAL_LEGS}
  for i = 1, #legs, VALUES_PER_LEG do
    local leg = format_leg(legs[i], legs[i + 1], legs[i + 2])
    if #legs == VALUES_PER_LEG then
      return leg
    end
    texts[#texts + 1] = #leg .. ':' .. leg
  end
  return table.concat(texts)
end

-- Applies the legs in order, all or none. A refusal comes with the index of its leg, counted from 0.
local function move_legs(ledger, key, earlier, legs)
  local record = format_movement(legs)
  if earlier then
    return earlier == record and DUPLICATE or CONFLICT
  end
  local accounts, parsed = ledger.accounts, ledger.parsed
  for i = 1, #legs, VALUES_PER_LEG do
    local outcome = apply_leg(accounts, legs[i], legs[i + 1], parse_long_once(parsed, legs[i + 2]))
    if outcome ~= APPLIED then
      for applied = 1, i - 1, VALUES_PER_LEG do
        undo_leg(accounts, legs[applied], legs[applied + 1], parse_long_once(parsed, legs[applied + 2]))
      end
      return outcome, (i - 1) / VALUES_PER_LEG
    end
  end
  set_string(ledger.records, key, record)
  return APPLIED
end

-- Returns the names of the accounts that the legs touch, each once.
local function accounts_of_legs(legs)
  local names, is_listed = {}, {[OUTSIDE] = true}
  for i = 1, #legs, VALUES_PER_LEG do
    for side = i, i + 1 do
      if not is_listed[legs[side]] then
        names[#names + 1], is_listed[legs[side]] = legs[side], true
      end
    end
  end
  return names
end
