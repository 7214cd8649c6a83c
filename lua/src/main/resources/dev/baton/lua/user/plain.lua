-- Runs an application's script. `Program.ofUser` puts that above this, as the function `user_script`, and
-- gives the name `absent_key` to the key that never exists.
--
-- KEYS   its keys
-- ARGV   its arguments
-- Reply  its result
-- @include include/envelope
-- @include include/replica
-- @include user/include/result
-- @include user/include/run
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end
local reply = run_script(user_script, KEYS, #KEYS, ARGV, absent_key, now)

-- A server that takes no writes for now has failed the call, and not the application's script. That is also how a
-- replica shows itself where scripts may not read INFO. The script may have made the error up after it wrote, so the
-- server is asked too, with a write that it would otherwise reject for its syntax.
if reply[3] == ERROR then
  for _, code in ipairs({'READONLY', 'MISCONF', 'NOREPLICAS'}) do
    if string.find(reply[4], code, 1, true) then
      local refusal = string.match(redis.pcall('SET', KEYS[1], '', 'NX', 'XX').err, code .. ' .*')
      if refusal then
        return redis.error_reply(refusal)
      end
    end
  end
end
return reply
