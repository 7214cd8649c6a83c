-- Where a ledger keeps its holds, and how they lapse. A hold is stored as "h state time captured retention leg":
--
--   time       when it lapses, or when it ended
--   captured   the amount that was captured, or 0
--   retention  for how many milliseconds it is remembered once it has lapsed
--
-- Any call must be able to let a hold lapse, and has no key for it. So open and lapsed holds are in a hash. One that
-- was captured or released is a string under its movement's key, which expires.
-- @include include/values
-- @include counter/include/long
-- @include counter/include/pending_hash
-- @include journal/include/journal
-- @include ledger/include/ledger
-- @include ledger/include/legs

-- States.
local HELD = 0
local CAPTURED = 1
local RELEASED = 2
local LAPSED = 3

-- Returns false for the record of a movement that is no hold.
local function parse_hold(stored)
  local state, time, captured, retention, leg = string.match(stored, '^h (%d) (%d+) (%d+) (%d+) (.*)$')
  return state and {state = state + 0, time = time + 0, captured = captured, retention = retention, leg = leg} or false
end

local function format_hold(hold)
  return string.format('h %d %d %s %s ', hold.state, hold.time, hold.captured, hold.retention) .. hold.leg
end

-- Adds the holds and the journal to a ledger. One without a fence has neither yet. `hold_changes` has both the list of
-- the ids whose place in the hash has changed, and each one's hold.
local function load_holds_and_journal(ledger)
  ledger.hold_changes = {}
  ledger.has_holds = ledger.has_fence and redis.call('HLEN', ledger.keys[HOLDS_KEY]) > 0
  ledger.journal = ledger.has_fence and open_journal(ledger.keys[JOURNAL_KEY], ledger.accounts, ledger.now)
end

-- Appends a change that has just been made to the journal, if that is on.
local function record_change(ledger, kind, id, legs_text, names)
  if ledger.journal then
    add_entry(ledger.journal, kind, id, legs_text, names)
  end
end

-- `hold` is false for one that leaves the hash.
local function set_hold(ledger, id, hold)
  local changes = ledger.hold_changes
  if changes[id] == nil then
    changes[#changes + 1] = id
  end
  changes[id] = hold
end

-- An account that someone has deleted is passed over. An error would keep its holds, and all later ones, open.
local function add_to_account_holds(accounts, name, held, incoming)
  local account = name ~= OUTSIDE and hash_row(accounts, name)
  if account and account.balance then
    held, incoming = plus(account.held or ZERO, held), plus(account.incoming or ZERO, incoming)
    local is_named = (less(ZERO, held) or less(ZERO, incoming)) and not less(held, ZERO) and not less(incoming, ZERO)
    account.held, account.incoming = is_named and held or nil, is_named and incoming or nil
  end
end

-- Adds an amount to what is held from a payer for a receiver. It is negative when a hold ends.
local function add_to_holds(accounts, from, to, amount)
  add_to_account_holds(accounts, from, amount, ZERO)
  add_to_account_holds(accounts, to, ZERO, amount)
end

-- Frees what a hold has held. Returns its payer and its receiver.
local function free_held_amount(ledger, hold)
  local from, to, amount_text = parse_leg(hold.leg)
  add_to_holds(ledger.accounts, from, to, minus(ZERO, parse_long_once(ledger.parsed, amount_text)))
  return from, to
end

local function forgetting_time(hold)
  return hold.time + hold.retention * 1000
end

-- Returns a hold that is open or has lapsed, or false. One that is overdue lapses first.
local function find_hold(ledger, id)
  local hold = ledger.hold_changes[id]
  if hold == nil then
    local stored = ledger.has_holds and redis.call('HGET', ledger.keys[HOLDS_KEY], id)
    hold = stored and (parse_hold(stored) or error(FOREIGN_VALUE, 0))
  end
  if hold and hold.state == HELD and hold.time <= ledger.now then
    local from, to = free_held_amount(ledger, hold)
    hold.state = LAPSED
    set_hold(ledger, id, hold)
    record_change(ledger, 'lapse', id, hold.leg, accounts_of_leg(from, to))
  end
  if hold and hold.state == LAPSED and forgetting_time(hold) <= ledger.now then
    hold = false
    set_hold(ledger, id, hold)
  end
  return hold
end

-- Forgets up to `most` lapsed holds whose retention is over, and lets up to as many overdue ones lapse. Returns whether
-- more are overdue.
local function tidy_holds(ledger, most)
  if not ledger.has_holds then
    return false
  end
  local keys, now = ledger.keys, digits(ledger.now)
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', keys[LAPSED_KEY], '-inf', now, 'LIMIT', '0', digits(most))) do
    set_hold(ledger, id, false)
  end
  local overdue = redis.call('ZRANGEBYSCORE', keys[HELD_KEY], '-inf', now, 'LIMIT', '0', digits(most + 1))
  for i = 1, math.min(#overdue, most) do
    if not find_hold(ledger, overdue[i]) then
      -- This also removes an id that is listed without its hold.
      set_hold(ledger, overdue[i], false)
    end
  end
  return #overdue > most
end

local function save_holds_and_journal(ledger)
  local keys = ledger.keys
  for _, id in ipairs(ledger.hold_changes) do
    local hold = ledger.hold_changes[id]
    -- A script that starts with a removal may go on when memory is full.
    redis.call('ZREM', keys[HELD_KEY], id)
    redis.call('ZREM', keys[LAPSED_KEY], id)
    if not hold then
      redis.call('HDEL', keys[HOLDS_KEY], id)
    else
      redis.call('HSET', keys[HOLDS_KEY], id, format_hold(hold))
      if hold.state == HELD then
        redis.call('ZADD', keys[HELD_KEY], digits(hold.time), id)
      else
        redis.call('ZADD', keys[LAPSED_KEY], digits(forgetting_time(hold)), id)
      end
    end
  end
  if ledger.journal then
    save_journal(ledger.journal)
  end
end
