-- Runs an application's script at most once. `Program.ofUser` puts that above this, as the function `user_script`, and
-- gives the name `absent_key` to the key that never exists.
--
-- KEYS   its keys; the receipt
-- ARGV   its arguments
-- Reply  its result
-- @include include/envelope
-- @include include/receipt
-- @include include/replica
-- @include user/include/run
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local reply = run_script(user_script, KEYS, #KEYS - 1, ARGV, absent_key, now)
save_receipt(reply)
return reply
