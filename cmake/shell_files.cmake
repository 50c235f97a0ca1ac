# Run on installing: has `program` write its manual page and completions into `generated`.
function(generate name)
  execute_process(${ARGN} OUTPUT_FILE ${generated}/${name} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(MAKE_DIRECTORY ${generated})
generate(proctor.1.gz COMMAND ${program} manual COMMAND gzip -9n)
generate(proctor COMMAND ${program} completion bash)
generate(_proctor COMMAND ${program} completion zsh)
generate(proctor.fish COMMAND ${program} completion fish)
