-- Placing, capturing and releasing a hold. Each returns an outcome, and the hold's state if there is a hold.
--
-- `key` is the key of the id's movement, and `earlier` is the record of what the id stands for already, or false.
-- @include counter/include/long
-- @include counter/include/pending_hash
-- @include counter/include/pending_strings
-- @include include/values
-- @include ledger/include/holds
-- @include ledger/include/legs
-- @include ledger/include/outcomes

-- In place of the amount to capture.
local WHOLE_HOLD = ''

local function place_hold(ledger, id, earlier, from, to, amount_text, term, retention)
  local leg = format_leg(from, to, amount_text)
  if earlier then
    local hold = parse_hold(earlier)
    return hold and hold.leg == leg and DUPLICATE or CONFLICT, hold and hold.state
  end
  -- A hold is refused whenever its leg would be, so that its capture never is.
  local accounts, amount = ledger.accounts, parse_long_once(ledger.parsed, amount_text)
  local outcome = apply_leg(accounts, from, to, amount)
  if outcome ~= APPLIED then
    return outcome
  end
  undo_leg(accounts, from, to, amount)
  if not is_in_range(plus(hash_row(accounts, from).held or ZERO, amount)) then
    return TOO_MUCH_HELD
  elseif to ~= OUTSIDE and not is_in_range(plus(hash_row(accounts, to).incoming or ZERO, amount)) then
    return OVERFLOW
  end
  add_to_holds(accounts, from, to, amount)
  set_hold(ledger, id, {state = HELD, time = ledger.now + term, captured = '0', retention = retention, leg = leg})
  record_change(ledger, 'hold', id, leg, accounts_of_leg(from, to))
  return APPLIED, HELD
end

-- Returns why a hold cannot be ended in this state with this amount captured, or nothing if it can.
local function refusal_to_end(hold, state, captured)
  if hold.state == LAPSED then
    return HOLD_HAS_LAPSED
  elseif hold.state ~= HELD then
    return hold.state == state and hold.captured == captured and DUPLICATE or CONFLICT
  end
end

local function end_hold(ledger, id, key, hold, state, captured)
  hold.state, hold.time, hold.captured = state, ledger.now, captured
  set_hold(ledger, id, false)
  set_string(ledger.records, key, format_hold(hold))
  return APPLIED, state
end

local function capture_hold(ledger, id, key, earlier, amount_text)
  local hold = earlier and parse_hold(earlier)
  if not hold then
    return UNKNOWN_HOLD
  end
  local from, to, held_text = parse_leg(hold.leg)
  local captured = amount_text == WHOLE_HOLD and held_text or amount_text
  local amount = parse_long_once(ledger.parsed, captured)
  local refusal = refusal_to_end(hold, CAPTURED, captured)
    or less(parse_long_once(ledger.parsed, held_text), amount) and EXCEEDS_HOLD
  if refusal then
    return refusal, hold.state
  end
  free_held_amount(ledger, hold)
  if apply_leg(ledger.accounts, from, to, amount) ~= APPLIED then
    -- Only another program can have taken away the room that the hold kept.
    error(FOREIGN_VALUE, 0)
  end
  record_change(ledger, 'capture', id, format_leg(from, to, captured), accounts_of_leg(from, to))
  return end_hold(ledger, id, key, hold, CAPTURED, captured)
end

local function release_hold(ledger, id, key, earlier)
  local hold = earlier and parse_hold(earlier)
  if not hold then
    return UNKNOWN_HOLD
  end
  local refusal = refusal_to_end(hold, RELEASED, '0')
  if refusal then
    return refusal, hold.state
  end
  local from, to = free_held_amount(ledger, hold)
  record_change(ledger, 'release', id, hold.leg, accounts_of_leg(from, to))
  return end_hold(ledger, id, key, hold, RELEASED, '0')
end
