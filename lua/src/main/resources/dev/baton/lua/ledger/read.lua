-- Reads balances, which no lapse changes.
--
-- KEYS   the ledger's first key; the accounts behind its fence, if the client has met that. A call with one key is
--        answered even while its slot migrates
-- ARGV   accounts' names
-- Reply  1 to ask again with both keys; or 0, and for each account its balance, or '' if it does not exist
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include counter/include/fence
-- @include counter/include/long
-- @include ledger/include/accounts
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local key = KEYS[2] and is_fenced(KEYS[1]) and KEYS[2] or KEYS[1]
local rows = redis.pcall('HMGET', key, unpack(ARGV, FIRST_ARGUMENT))
if rows.err then
  return not KEYS[2] and is_fenced(key) and {OK, now, 1} or rows
end

local reply = {OK, now, 0}
for i = 1, #rows do
  reply[#reply + 1] = rows[i] and format_long(parse_account(rows[i]).balance) or ''
end
return reply
