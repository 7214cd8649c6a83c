-- Reads accounts, movements or holds, after overdue holds have lapsed.
--
-- KEYS   those of `ledger/include/ledger`; for 'movement', its own key
-- ARGV   one of these, which gives what stands to its right:
--          'account', name               the account, if it exists
--          'accounts', cursor, count     HSCAN's next cursor, and the accounts that it has found
--          'movement', id                the movement, if it is remembered
--          'holds', most, time, id       the time and id from which to go on or '' and '', and the open holds behind
--                                        the given ones
--          'lapse'                       nothing
-- Reply  -1 to ask again, or else how many accounts or movements were found, and then what is given. An account is its
--        name and its row. A movement is its id and its record
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include counter/include/fence
-- @include counter/include/pending_hash
-- @include counter/include/ranks
-- @include ledger/include/holds
-- @include ledger/include/ledger
-- @include ledger/include/outcomes
local MOVEMENT_KEY = 7
local TIDIED_PER_READ = 200

-- The index in the reply of how many were found.
local FOUND = 3

if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local what, argument = ARGV[4], ARGV[5]
local ledger = load_ledger(KEYS, is_fenced(KEYS[FIRST_KEY]), now)
load_holds_and_journal(ledger)
local more_are_overdue = tidy_holds(ledger, TIDIED_PER_READ)
local hold = what == 'movement' and find_hold(ledger, argument)
save_holds_and_journal(ledger)
save_hash(ledger.accounts)

-- One movement can be read however many holds are overdue.
if more_are_overdue and what ~= 'movement' then
  return {OK, now, ASK_AGAIN}
end

local reply = {OK, now, 0}

local function add_found(name, stored)
  if stored then
    reply[FOUND] = reply[FOUND] + 1
    append(reply, name, stored)
  end
end

if what == 'account' then
  add_found(argument, redis.call('HGET', ledger.accounts.key, argument))
elseif what == 'movement' then
  add_found(argument, hold and format_hold(hold) or redis.call('GET', KEYS[MOVEMENT_KEY]))
elseif what == 'accounts' then
  local page = redis.call('HSCAN', ledger.accounts.key, argument, 'COUNT', ARGV[6])
  append(reply, page[1])
  for i = 1, #page[2], 2 do
    add_found(page[2][i], page[2][i + 1])
  end
elseif what == 'holds' then
  local most, first = argument + 0, rank_behind(KEYS[HELD_KEY], ARGV[6], ARGV[7])
  local ids = redis.call('ZRANGE', KEYS[HELD_KEY], digits(first), digits(first + most))
  local last = #ids > most and ids[most]
  append(reply, last and digits(redis.call('ZSCORE', KEYS[HELD_KEY], last) + 0) or '', last or '')
  for i = 1, math.min(#ids, most) do
    add_found(ids[i], redis.call('HGET', KEYS[HOLDS_KEY], ids[i]))
  end
end
return reply
