// One thread for each item of a list, in rows of workgroups when it outgrows one.
layout(local_size_x = 64) in;

uint thread_index() {
    return gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x
         + gl_GlobalInvocationID.x;
}
